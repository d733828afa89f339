"""Reads and writes the table `t` of the server that the PG variables name."""

import threading
from datetime import UTC, date, datetime
from decimal import Decimal

import psycopg
from psycopg import errors, sql
from psycopg.types.json import Jsonb

KEY = 9007199254740993
ROW = (
    KEY,
    "it's \\ 雪",
    Decimal("12345678901234567890.12"),
    0.1,
    True,
    date(2024, 2, 29),
    datetime(2024, 2, 29, 23, 59, 59, 123456, UTC),
    datetime(1999, 12, 31, 23, 59, 59, 1),
    b"\x00\xff",
    ["a,b", None],
    {"k": [1]},
)
VALUES = (*ROW[1:-1], Jsonb(ROW[-1]))


def insert(marker: str) -> str:
    return f"INSERT INTO t VALUES ({', '.join([marker] * len(ROW))})"


def check_values(connection: psycopg.Connection) -> None:
    for key, marker in [(KEY, "%s"), (1, "%t"), (2, "%b")]:
        assert connection.execute(insert(marker), (key, *VALUES)).rowcount == 1
    connection.commit()
    for binary in (False, True):
        rows = connection.execute("SELECT * FROM t ORDER BY id", binary=binary).fetchall()
        assert rows == [(key, *ROW[1:]) for key in (1, 2, KEY)], rows
    # From the sixth time on, psycopg prepares it.
    for _ in range(7):
        query = "SELECT count(*) FROM t WHERE at = %s AND price = %s AND name = %s AND id = ANY(%s)"
        assert connection.execute(query, (ROW[6], ROW[2], ROW[1], [1, KEY])).fetchone() == (2,)
    composed = sql.SQL("SELECT {} FROM t WHERE name = {} LIMIT 1").format(sql.Identifier("day"), ROW[1])
    assert connection.execute(composed).fetchall() == [(ROW[5],)]
    plain = (*ROW[:3], *ROW[4:7], ROW[8])
    assert psycopg.ClientCursor(connection).execute(f"SELECT {', '.join(['%s'] * 7)}", plain).fetchone() == plain


def check_cursors(connection: psycopg.Connection) -> None:
    cursor = connection.cursor()
    cursor.executemany("INSERT INTO t (id, name) VALUES (%s, %s)", [(3, None), (4, "d"), (5, "e")])
    assert cursor.rowcount == 3
    with connection.cursor("pages") as pages:
        pages.execute("SELECT id FROM t WHERE id < %s ORDER BY id", (100,))
        assert pages.fetchmany(2) == [(1,), (2,)]
        assert list(pages) == [(3,), (4,), (5,)]
    assert [key for (key,) in cursor.stream("SELECT id FROM range(3)")] == [0, 1, 2]
    assert connection.execute("DELETE FROM t WHERE id < %s", (100,)).rowcount == 5
    connection.commit()


def check_failures(connection: psycopg.Connection) -> None:
    def fails(text: str, kind: type[Exception]) -> None:
        try:
            connection.execute(text)
        except kind:
            return connection.rollback()
        raise AssertionError(f"{text} did not fail")

    fails("INSERT INTO t (id) VALUES (NULL)", errors.NotNullViolation)
    fails("SELECT * FROM missing", errors.UndefinedTable)
    fails("CREATE USER mallory", errors.InsufficientPrivilege)
    done = threading.Event()

    def cancel() -> None:
        while not done.wait(0.2):
            connection.cancel_safe()

    canceller = threading.Thread(target=cancel, daemon=True)
    canceller.start()
    fails("SELECT max(id % 7) FROM range(1000000000000000)", errors.QueryCanceled)
    done.set()
    canceller.join()


with psycopg.connect() as opened:
    check_values(opened)
    check_cursors(opened)
    check_failures(opened)
