-- H2 has no partial indexes.
CREATE INDEX event_by_id ON tidemark_ledger.event (id, namespace);
CREATE INDEX event_with_problem ON tidemark_ledger.event (namespace, problem);
