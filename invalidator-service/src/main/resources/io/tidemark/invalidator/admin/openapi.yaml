openapi: 3.1.0
info:
  title: Tidemark admin API
  version: '1'
  description: >-
    Served by each invalidator's admin connector. An unknown or repeated parameter is refused. Errors
    are 400 for a mistake, 401 and 403 for the token, 404, 405, 413 for a body over 4 MiB, 429 when too
    many such requests are running, and 503 when Kafka, Redis or the ledger does not answer.
servers:
  - url: /api/v1
security:
  - token: []

paths:
  /namespaces:
    get:
      operationId: listNamespaces
      summary: What this invalidator serves, and who is asking
      responses:
        '200':
          description: Its region and namespaces
          content: {application/json: {schema: {$ref: '#/components/schemas/Served'}}}
        default: {$ref: '#/components/responses/Error'}

  /namespaces/{namespace}/status:
    get:
      operationId: getStatus
      summary: Every region, this one first
      description: Answered from memory. Other regions are as they last reported through Kafka.
      parameters:
        - $ref: '#/components/parameters/namespace'
      responses:
        '200':
          description: The regions
          content: {application/json: {schema: {$ref: '#/components/schemas/Status'}}}
        default: {$ref: '#/components/responses/Error'}

  /namespaces/{namespace}/invalidations:
    post:
      operationId: invalidate
      summary: Publishes an event through Kafka, or counts what it would touch
      description: Publishing needs an operator's token. The event's source becomes `admin:<token name>`.
      parameters:
        - $ref: '#/components/parameters/namespace'
        - {name: wait, in: query, description: For every region to get this far, schema: {enum: [applied, purged]}}
        - {name: timeout, in: query, description: Seconds to wait, schema: {type: integer, minimum: 1, maximum: 120, default: 10}}
        - {name: dryRun, in: query, description: Only count the entries in this region, schema: {type: boolean}}
        - {name: kafka, in: query, description: The cluster to publish to; the first by default, schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Event'}}}
      responses:
        '200':
          description: Published, and every region got there if that was waited for. Or a dry run's counts.
          content:
            application/json:
              schema:
                oneOf: [{$ref: '#/components/schemas/Published'}, {$ref: '#/components/schemas/DryRun'}]
        '207':
          description: Published, but with the bad targets in `problems` left out or widened to their cache
          content: {application/json: {schema: {$ref: '#/components/schemas/Published'}}}
        '202':
          description: Published, and the wait ended first. A late region will still apply it.
          content: {application/json: {schema: {$ref: '#/components/schemas/Published'}}}
        default: {$ref: '#/components/responses/Error'}

  /namespaces/{namespace}/explain:
    get:
      operationId: explainKey
      summary: A key's tags, age and validity in this region, without its value
      parameters:
        - $ref: '#/components/parameters/namespace'
        - {name: cache, in: query, required: true, schema: {type: string}}
        - {name: key, in: query, required: true, description: As events write it, schema: {type: string}}
      responses:
        '200':
          description: What each Redis holds, and what the ledger has
          content: {application/json: {schema: {$ref: '#/components/schemas/Explanation'}}}
        default: {$ref: '#/components/responses/Error'}

  /namespaces/{namespace}/keys:
    get:
      operationId: listKeys
      summary: The keys indexed under a tag in this region
      description: >-
        This is a Redis scan: a page may be empty or somewhat over `limit`, and a key may come twice.
      parameters:
        - $ref: '#/components/parameters/namespace'
        - {name: tag, in: query, required: true, schema: {type: string}}
        - {name: redis, in: query, description: The deployment; the first by default, schema: {type: string}}
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page
          content: {application/json: {schema: {$ref: '#/components/schemas/Keys'}}}
        default: {$ref: '#/components/responses/Error'}

  /namespaces/{namespace}/events:
    get:
      operationId: searchLedger
      summary: The ledger's events that meet every parameter, newest first
      parameters:
        - $ref: '#/components/parameters/namespace'
        - {name: tag, in: query, schema: {type: string}}
        - {name: cache, in: query, description: 'With key, that key; alone, that whole cache', schema: {type: string}}
        - {name: key, in: query, schema: {type: string}}
        - {name: everything, in: query, description: Events that name the whole namespace, schema: {type: boolean}}
        - {name: id, in: query, schema: {type: string}}
        - {name: source, in: query, schema: {type: string}}
        - {name: malformed, in: query, schema: {type: boolean}}
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page
          content: {application/json: {schema: {$ref: '#/components/schemas/Events'}}}
        default: {$ref: '#/components/responses/Error'}

  /namespaces/{namespace}/malformed:
    get:
      operationId: listMalformed
      summary: Records that were not fully understood, with their cause and payload
      parameters:
        - $ref: '#/components/parameters/namespace'
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page
          content: {application/json: {schema: {$ref: '#/components/schemas/Events'}}}
        default: {$ref: '#/components/responses/Error'}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    namespace: {name: namespace, in: path, required: true, schema: {type: string}}
    from: {name: from, in: query, description: Inclusive, schema: {type: string, format: date-time}}
    to: {name: to, in: query, description: Exclusive, schema: {type: string, format: date-time}}
    after: {name: after, in: query, description: The `next` of the page before, schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}

  responses:
    Error:
      description: The cause, which names the field or the dependency
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}

  schemas:
    Error:
      type: object
      additionalProperties: false
      required: [error]
      properties:
        error: {type: string}
    Served:
      type: object
      additionalProperties: false
      required: [region, namespaces, token, role]
      properties:
        region: {type: string}
        namespaces: {type: array, items: {type: string}}
        token: {type: string, description: 'The caller''s token, by name'}
        role: {enum: [operator, read-only]}
    Key:
      type: object
      additionalProperties: false
      required: [cache, key]
      properties:
        cache: {type: string}
        key: {type: string}
    Targets:
      type: object
      additionalProperties: false
      properties:
        tags: {type: array, items: {type: string}}
        keys: {type: array, items: {$ref: '#/components/schemas/Key'}}
        caches: {type: array, items: {type: string}}
        everything: {type: boolean}
    Event:
      type: object
      additionalProperties: false
      properties:
        tags: {type: array, items: {type: string}}
        keys: {type: array, items: {$ref: '#/components/schemas/Key'}}
        caches: {type: array, items: {type: string}}
        everything: {type: boolean, description: Every entry of every cache in the namespace}
        id: {type: string}
        source: {type: string, description: Is added to the reason}
        reason: {type: string}
    Published:
      type: object
      additionalProperties: false
      required: [id, receipt, regions]
      properties:
        id: {type: string}
        receipt: {type: string, description: For Receipt.parse}
        regions: {type: object, additionalProperties: {enum: [applied, purged, late]}}
        problems: {type: array, items: {type: string}, description: Absent unless some targets were bad}
    DryRun:
      type: object
      additionalProperties: false
      required: [redis]
      properties:
        redis: {type: array, items: {$ref: '#/components/schemas/Reach'}}
    Reach:
      type: object
      additionalProperties: false
      required: [name, entries, precision, problem]
      properties:
        name: {type: string}
        entries: {type: integer}
        precision: {enum: [exact, atMost, atLeast, about]}
        problem: {type: [string, 'null']}
    Status:
      type: object
      additionalProperties: false
      required: [regions]
      properties:
        regions: {type: array, items: {$ref: '#/components/schemas/Region'}}
    Region:
      type: object
      additionalProperties: false
      required: [name, state, time, redis]
      properties:
        name: {type: string}
        state: {enum: [current, behind, silent]}
        time: {type: string, format: date-time}
        redis: {type: array, items: {$ref: '#/components/schemas/Log'}}
    Log:
      type: object
      additionalProperties: false
      required: [name, problem, vouchedAgeMillis, lagEvents, propagationMillis, purge, memory, instances, hotKeys, audits]
      properties:
        name: {type: string}
        problem: {type: [string, 'null'], description: Why it is behind or could not be looked at}
        vouchedAgeMillis: {type: integer, description: Every event older than this is in the log}
        lagEvents: {type: integer, description: Records that Kafka has and the log has not}
        propagationMillis: {type: object, additionalProperties: {type: number}, description: The newest canary by Kafka cluster}
        purge: {$ref: '#/components/schemas/Purge'}
        memory: {oneOf: [{$ref: '#/components/schemas/Memory'}, {type: 'null'}]}
        instances: {$ref: '#/components/schemas/Instances'}
        hotKeys: {type: array, items: {$ref: '#/components/schemas/HotKey'}}
        audits: {type: array, items: {$ref: '#/components/schemas/Audit'}}
    Purge:
      type: object
      additionalProperties: false
      required: [behindMillis, draining, paused]
      properties:
        behindMillis: {type: integer}
        draining: {type: integer, description: Entries left in the tags that are being purged}
        paused: {oneOf: [{$ref: '#/components/schemas/Pause'}, {type: 'null'}]}
    Pause:
      type: object
      additionalProperties: false
      required: [by, resumesInSeconds]
      properties:
        by: {type: string}
        resumesInSeconds: {type: integer}
    Memory:
      type: object
      additionalProperties: false
      required: [usedBytes, maxBytes, fullest, evictionPolicy]
      properties:
        usedBytes: {type: integer}
        maxBytes: {type: integer, description: 0 without a limit}
        fullest: {type: number, description: The largest share of maxmemory in use on a primary}
        evictionPolicy: {type: string}
    Instances:
      type: object
      additionalProperties: false
      required: [counts, worst]
      properties:
        counts: {type: object, additionalProperties: {type: integer}, description: By state}
        worst: {type: array, items: {$ref: '#/components/schemas/Instance'}, description: Up to 20}
    Instance:
      type: object
      additionalProperties: false
      required: [name, state, stalenessMillis]
      properties:
        name: {type: string}
        state: {enum: [current, behind, silent, blind]}
        stalenessMillis: {type: integer}
    HotKey:
      type: object
      additionalProperties: false
      required: [cache, key, rate]
      properties:
        cache: {type: string}
        key: {type: string}
        rate: {type: integer, description: Estimated requests a second over all instances}
    Audit:
      type: object
      additionalProperties: false
      required: [cache, consistent, mismatched, lastMismatch]
      properties:
        cache: {type: string}
        consistent: {type: integer}
        mismatched: {type: integer}
        lastMismatch: {oneOf: [{$ref: '#/components/schemas/Mismatch'}, {type: 'null'}]}
    Mismatch:
      type: object
      additionalProperties: false
      required: [key, tags]
      properties:
        key: {type: string}
        tags: {type: array, items: {type: string}}
    Explanation:
      type: object
      additionalProperties: false
      required: [cache, key, redis, latestEvents, ledgerProblem]
      properties:
        cache: {type: string}
        key: {type: string}
        redis: {type: array, items: {$ref: '#/components/schemas/Finding'}}
        latestEvents: {type: array, items: {$ref: '#/components/schemas/Recorded'}, description: 'The newest for the key, its cache and up to 8 tags'}
        ledgerProblem: {type: [string, 'null']}
    Finding:
      type: object
      additionalProperties: false
      required: [name, state, summary, entry, killedBy, laggingInstances]
      properties:
        name: {type: string}
        state: {enum: [valid, invalidated, expired, absent, unknown]}
        summary: {type: string}
        entry: {oneOf: [{$ref: '#/components/schemas/Entry'}, {type: 'null'}]}
        killedBy: {oneOf: [{$ref: '#/components/schemas/Kill'}, {type: 'null'}]}
        laggingInstances: {type: integer, description: Those that may hold an older value in L1}
    Entry:
      type: object
      additionalProperties: false
      required: [tags, builtFrom, ageMillis, ttlMillis, bytes, hasValue]
      properties:
        tags: {type: array, items: {type: string}}
        builtFrom: {$ref: '#/components/schemas/Targets'}
        ageMillis: {type: integer}
        ttlMillis: {type: integer, description: Negative once it has expired}
        bytes: {type: integer}
        hasValue: {type: boolean, description: False if the loader found nothing}
    Kill:
      type: object
      additionalProperties: false
      required: [target, time, event]
      properties:
        target: {$ref: '#/components/schemas/Targets'}
        time: {type: string, format: date-time}
        event: {oneOf: [{$ref: '#/components/schemas/Recorded'}, {type: 'null'}]}
    Keys:
      type: object
      additionalProperties: false
      required: [keys, next]
      properties:
        keys: {type: array, items: {$ref: '#/components/schemas/Key'}}
        next: {type: [string, 'null'], description: Null on the last page}
    Events:
      type: object
      additionalProperties: false
      required: [events]
      properties:
        events: {type: array, items: {$ref: '#/components/schemas/Recorded'}}
        next: {type: string, description: Absent on the last page}
    Recorded:
      type: object
      additionalProperties: false
      required: [time, targets, kafka, regions]
      properties:
        time: {type: string, format: date-time}
        id: {type: string}
        source: {type: string}
        reason: {type: string}
        targets: {$ref: '#/components/schemas/Targets'}
        kafka: {$ref: '#/components/schemas/Position'}
        regions: {type: object, additionalProperties: {$ref: '#/components/schemas/Times'}}
        problem: {type: string}
        payload: {type: string}
    Position:
      type: object
      additionalProperties: false
      required: [cluster, topicId, partition, offset]
      properties:
        cluster: {type: string}
        topicId: {type: string}
        partition: {type: integer}
        offset: {type: integer}
    Times:
      type: object
      additionalProperties: false
      required: [applied, purged]
      properties:
        applied: {type: [string, 'null'], format: date-time}
        purged: {type: [string, 'null'], format: date-time}
