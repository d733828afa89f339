// The description of the API. Requests are checked against these very schemas.

export const ARROW_STREAM = 'application/vnd.apache.arrow.stream'

const [STRING, INTEGER, BOOLEAN] = ['string', 'integer', 'boolean'].map((type) => ({ type }))

function object(required: Record<string, object>, optional: Record<string, object> = {}): object {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } }
}

function list(items: object): object {
  return { type: 'array', items }
}

function json(description: string, schema: object): { description: string; content: object } {
  return { description, content: { 'application/json': { schema } } }
}

export const LOGIN_REQUEST: object = { ...object({ user: STRING, password: STRING }), additionalProperties: false }

export const STATEMENT_REQUEST: object = {
  ...object(
    { sql: { ...STRING, description: 'Spark SQL. Of several statements, the last gives the answer.' } },
    {
      params: { type: ['array', 'object'], description: 'An array for ? and $1, or an object for :name.' },
      schema: { ...STRING, description: 'The current schema.' },
      settings: { type: 'object', additionalProperties: { type: ['string', 'number', 'boolean'] } },
      maxRows: { ...INTEGER, minimum: 0 },
    },
  ),
  additionalProperties: false,
}

const ERROR = object(
  { code: STRING, message: STRING, sqlState: STRING, retryable: BOOLEAN },
  { line: INTEGER, position: INTEGER },
)
const CALLER = { user: STRING, admin: BOOLEAN }
const FAILED = { default: json('A failure', object({ error: ERROR })) }

const RESULT = object(
  {
    command: STRING,
    columns: list(object({ name: STRING, type: STRING, nullable: BOOLEAN })),
    rows: { ...list({ type: 'array' }), description: 'BIGINT, DECIMAL, dates and times are exact strings.' },
    rowCount: INTEGER,
    truncated: BOOLEAN,
    warnings: list(object({ code: STRING, message: STRING })),
  },
  {
    version: INTEGER,
    affectedRows: INTEGER,
    metrics: { type: 'object' },
    error: { ...ERROR, description: 'The query failed after its first rows had been sent.' },
  },
)

const CLIENT_CREDENTIALS = object(
  { grant_type: { const: 'client_credentials' } },
  { client_id: STRING, client_secret: STRING },
)

export const OPENAPI: object = {
  openapi: '3.1.0',
  info: { title: 'Siltlake endpoint', version: '1' },
  security: [{ bearer: [] }, { oauth: [] }],
  components: {
    securitySchemes: {
      bearer: { type: 'http', scheme: 'bearer' },
      oauth: { type: 'oauth2', flows: { clientCredentials: { tokenUrl: '/oauth/token', scopes: {} } } },
    },
  },
  paths: {
    '/api/v1/statements': {
      post: {
        summary: 'Run SQL in a session of its own',
        requestBody: { required: true, ...json('What to run', STATEMENT_REQUEST) },
        responses: {
          200: {
            description: 'The result, streamed in the format that Accept asks for',
            content: { 'application/json': { schema: RESULT }, [ARROW_STREAM]: {} },
          },
          ...FAILED,
        },
      },
    },
    '/api/v1/login': {
      post: {
        summary: "Exchange a user's password for a token",
        security: [],
        requestBody: { required: true, ...json('The credentials', LOGIN_REQUEST) },
        responses: { 200: json('A token', object({ token: STRING, expiresIn: INTEGER, ...CALLER })), ...FAILED },
      },
    },
    '/api/v1/logout': { post: { summary: 'Revoke the token', responses: { 204: { description: 'Done' }, ...FAILED } } },
    '/api/v1/me': {
      get: { summary: 'Who the caller is', responses: { 200: json('The caller', object(CALLER)), ...FAILED } },
    },
    '/oauth/token': {
      post: {
        summary: "Exchange a service principal's secret, in the form or as Basic credentials, for a token",
        security: [],
        requestBody: {
          required: true,
          content: { 'application/x-www-form-urlencoded': { schema: CLIENT_CREDENTIALS } },
        },
        responses: {
          200: json('A token', object({ access_token: STRING, token_type: STRING, expires_in: INTEGER })),
          400: json('A wrong request', object({ error: STRING, error_description: STRING })),
          401: json('Wrong credentials', object({ error: STRING, error_description: STRING })),
          ...FAILED,
        },
      },
    },
    '/health': {
      get: {
        summary: 'Whether the server takes work',
        security: [],
        responses: { 200: json('It does', object({ status: STRING })), ...FAILED },
      },
    },
    '/metrics': {
      get: {
        summary: 'Metrics for Prometheus',
        responses: { 200: { description: 'Counts and gauges', content: { 'text/plain': {} } }, ...FAILED },
      },
    },
  },
}
