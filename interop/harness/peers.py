"""Serves Delta Spark, delta-rs and PyIceberg over stdio: python peers.py JARS

A request is one line of JSON, {"call": NAME, "args": {...}}, and its reply is {"result": ...} or {"error": TEXT}.
The calls are the functions named spark_*, rs_* and pyiceberg_*.
Rows travel as Arrow IPC streams in base64. The process ends when its input does.
"""

import base64
import json
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
from delta.tables import DeltaTable as SparkTable
from deltalake import DeltaTable, QueryBuilder, WriterProperties, write_deltalake
from pyiceberg.table import StaticTable
from pyspark.sql import SparkSession
from pyspark.sql.types import StructType

JARS = Path(sys.argv[1])

SETTINGS = {
    "spark.master": "local[1]",
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.catalog.default_iceberg": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.default_iceberg.type": "hadoop",
    "spark.sql.catalog.default_iceberg.warehouse": "iceberg-warehouse",
    "spark.sql.catalog.default_iceberg.cache-enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "2g",
    "spark.sql.session.timeZone": "UTC",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    # The rest make small tables quick.
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.cache.maxEntries": "5000",
    "spark.broadcast.compress": "false",
    "spark.shuffle.compress": "false",
    "spark.sql.shuffle.partitions": "1",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=512m -Xms2g",
}


@cache
def spark() -> Any:
    # The other jars that Maven brings would shadow Spark's own.
    patterns = ("delta-*.jar", "iceberg-spark-runtime-*.jar", "unitycatalog-*.jar")
    jars = [str(jar) for pattern in patterns for jar in JARS.glob(pattern)]
    builder = SparkSession.builder.config(map=dict(SETTINGS))
    session = builder.config("spark.driver.extraClassPath", os.pathsep.join(jars)).getOrCreate()
    session.sparkContext.setLogLevel("OFF")
    return session


def delta_log_class() -> Any:
    return spark()._jvm.org.apache.spark.sql.delta.DeltaLog


def to_ipc(table: pa.Table) -> str:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return base64.b64encode(sink.getvalue()).decode()


def spark_sql(sql: str, conf: dict[str, str], rows: bool) -> str | None:
    for key, value in conf.items():
        spark().conf.set(key, value)
    try:
        frame = spark().sql(sql)
        return to_ipc(frame.toArrow()) if rows else None
    finally:
        for key in conf:
            spark().conf.unset(key)


def spark_iceberg(path: str, columns: list[str], where: str) -> str:
    return to_ipc(spark().read.format("iceberg").load(path).where(where).selectExpr(*columns).toArrow())


def spark_count_files(sql: str) -> int:
    return len(spark().sql(sql).inputFiles())


def spark_create(path: str, schema: dict[str, Any]) -> None:
    SparkTable.create(spark()).location(path).addColumns(StructType.fromJson(schema)).execute()


def spark_checkpoint(path: str) -> None:
    log = delta_log_class().forTable(spark()._jsparkSession, path)
    spark().sql(f"DESCRIBE delta.`{path}`")  # Brings the cached log up to date.
    log.checkpoint()


def spark_forget() -> None:
    delta_log_class().clearCache()


def spark_inspect(path: str) -> dict[str, Any]:
    spark_forget()
    log = delta_log_class().forTable(spark()._jsparkSession, path)
    snapshot = log.unsafeVolatileSnapshot()
    hint = log.readLastCheckpointFile()
    no_context = getattr(snapshot, "validateChecksum$default$1")()
    return {
        "version": snapshot.version(),
        "checkpoint": snapshot.logSegment().checkpointProvider().version(),
        "lastCheckpoint": hint.get().version() if hint.isDefined() else -1,
        "checksumVerified": snapshot.checksumOpt().isDefined() and snapshot.validateChecksum(no_context),
    }


def rs_query(path: str, sql: str, version: int | None = None) -> str:
    # The default pyarrow engine refuses deletion vectors and column mapping.
    reader = QueryBuilder().register("t", DeltaTable(path, version=version)).execute(sql)
    return to_ipc(pa.table(reader.read_all()))


def rs_write(path: str, data: str, options: dict[str, Any]) -> None:
    if "compression" in options:
        options["writer_properties"] = WriterProperties(compression=options.pop("compression").upper())
    write_deltalake(path, pa.ipc.open_stream(base64.b64decode(data)).read_all(), **options)


def rs_call(path: str, method: str, options: dict[str, Any]) -> Any:
    result = attrgetter(method)(DeltaTable(path))(**options)
    return list(result) if isinstance(result, Iterator) else result


def pyiceberg_scan(path: str, where: str) -> dict[str, Any]:
    scan = StaticTable.from_metadata(path).scan(row_filter=where)
    return {"rows": to_ipc(scan.to_arrow()), "files": len(list(scan.plan_files()))}


CALLS: dict[str, Callable[..., Any]] = {
    name: function for name, function in globals().items() if name.startswith(("spark_", "rs_", "pyiceberg_"))
}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"result": CALLS[request["call"]](**request["args"])}
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in delta-rs is not an Exception.
        lines = (line for line in str(error).splitlines() if not line.startswith("\t"))
        return {"error": f"{type(error).__name__}: " + "\n".join(lines)[:3000]}


def main() -> None:
    # The JVM inherits stdout, so the replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # Spark keeps its warehouse in the working folder.
    with TemporaryDirectory(prefix="siltlake-peers-") as scratch:
        os.chdir(scratch)
        for line in sys.stdin:
            print(json.dumps(answer(json.loads(line)), default=str), file=replies, flush=True)


if __name__ == "__main__":
    main()
