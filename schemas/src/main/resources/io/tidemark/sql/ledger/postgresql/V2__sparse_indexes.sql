-- Names are only ever compared for equality, and bytes compare several times faster than words.
ALTER TABLE tidemark_ledger.event
  ALTER namespace TYPE varchar COLLATE "C",
  ALTER id TYPE varchar COLLATE "C",
  ALTER source TYPE varchar COLLATE "C";

CREATE INDEX event_by_id ON tidemark_ledger.event (id) WHERE id IS NOT NULL;

CREATE INDEX event_with_problem
  ON tidemark_ledger.event (namespace, published_at, topic, kafka_partition, kafka_offset)
  WHERE problem IS NOT NULL;
