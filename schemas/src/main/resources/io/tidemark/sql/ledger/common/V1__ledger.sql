-- A Kafka topic, by Kafka's own id, and how far the ledger has read it. The checkpoint moves in the
-- transaction that adds the rows, so each record is here exactly once.
CREATE TABLE tidemark_ledger.topic (
  id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  kafka_id   varchar NOT NULL UNIQUE,
  namespace  varchar NOT NULL,
  cluster    varchar NOT NULL,
  read_up_to bytea
);

-- One Kafka record. The key is in order of time, which is how events are paged and expired.
CREATE TABLE tidemark_ledger.event (
  namespace       varchar NOT NULL,
  published_at    timestamp with time zone NOT NULL,
  topic           integer NOT NULL,
  kafka_partition integer NOT NULL,
  kafka_offset    bigint NOT NULL,
  id              varchar,
  source          varchar,
  reason          varchar,
  targets         varchar NOT NULL, -- JSON, as in an event
  problem         varchar,          -- why the record is malformed, or that records are missing here
  payload         bytea,            -- a malformed record's value
  PRIMARY KEY (namespace, published_at, topic, kafka_partition, kafka_offset)
);

CREATE INDEX event_by_source
  ON tidemark_ledger.event (namespace, source, published_at, topic, kafka_partition, kafka_offset);

-- Finds events by target. A hash of the namespace and the target keeps long keys out of the index.
CREATE TABLE tidemark_ledger.target (
  hash            bigint NOT NULL,
  published_at    timestamp with time zone NOT NULL,
  kafka_offset    bigint NOT NULL,
  topic           integer NOT NULL,
  kafka_partition integer NOT NULL,
  PRIMARY KEY (hash, published_at, topic, kafka_partition, kafka_offset)
);

CREATE INDEX target_by_age ON tidemark_ledger.target (published_at);

CREATE TABLE tidemark_ledger.region (
  topic integer NOT NULL,
  name  varchar NOT NULL,
  PRIMARY KEY (topic, name)
);

-- By reported_at, the region had applied or purged every offset before next_offset. One row covers
-- any number of events, which are never updated.
CREATE TABLE tidemark_ledger.progress (
  topic           integer NOT NULL,
  kafka_partition integer NOT NULL,
  region          varchar NOT NULL,
  stage           varchar NOT NULL CHECK (stage = 'applied' OR stage = 'purged'),
  next_offset     bigint NOT NULL,
  reported_at     timestamp with time zone NOT NULL,
  PRIMARY KEY (topic, kafka_partition, region, stage, next_offset)
);

CREATE INDEX progress_by_age ON tidemark_ledger.progress (reported_at);
