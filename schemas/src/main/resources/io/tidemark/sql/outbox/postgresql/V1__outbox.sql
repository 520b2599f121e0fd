-- Events that have been committed and are not yet in Kafka.
CREATE TABLE tidemark.outbox (
  id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  namespace  text NOT NULL CONSTRAINT namespace_is_1_to_200_letters_digits_dots_dashes_or_underscores
                           CHECK (namespace ~ '^[A-Za-z0-9._-]+$' AND length(namespace) <= 200),
  event      text NOT NULL CONSTRAINT event_is_at_most_1040000_bytes
                           CHECK (octet_length(event) <= 1040000),
  created_at timestamptz NOT NULL DEFAULT clock_timestamp()
-- Nearly every row is dead, however small the table.
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);

CREATE INDEX outbox_by_namespace ON tidemark.outbox (namespace, id);

-- Rows that are malformed, or that Kafka will not take. Only an operator removes them.
CREATE TABLE tidemark.outbox_rejected (
  id         bigint NOT NULL,
  namespace  text NOT NULL,
  event      text NOT NULL,
  created_at timestamptz NOT NULL,
  cause      text NOT NULL
);

-- It has no key, and without one PostgreSQL refuses deletes while Debezium publishes every table.
ALTER TABLE tidemark.outbox_rejected REPLICA IDENTITY FULL;

-- A notification is delivered at commit, and not at all after a rollback.
CREATE FUNCTION tidemark.wake_relays() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NOTIFY tidemark_outbox;
  RETURN NULL;
END $$;

CREATE TRIGGER wake_relays AFTER INSERT ON tidemark.outbox
  FOR EACH STATEMENT EXECUTE FUNCTION tidemark.wake_relays();

CREATE FUNCTION tidemark.publish(namespace text, event jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF jsonb_typeof(event) IS DISTINCT FROM 'object' OR NOT event ?| ARRAY['tags', 'keys', 'caches'] THEN
    RAISE invalid_parameter_value
      USING MESSAGE = 'a Tidemark event is a JSON object with tags, keys or caches';
  END IF;
  INSERT INTO tidemark.outbox (namespace, event)
    VALUES (namespace, (jsonb_build_object('source', 'sql:' || session_user) || event)::text);
END $$;

-- Null tags and keys are left out, since a trigger's OLD or NEW is null half of the time.
CREATE FUNCTION tidemark.invalidate_tags(namespace text, VARIADIC tags text[]) RETURNS void
LANGUAGE sql AS $$
  SELECT tidemark.publish(namespace, jsonb_build_object('tags', jsonb_agg(DISTINCT tag)))
  FROM unnest(tags) AS tag WHERE tag IS NOT NULL HAVING count(*) > 0
$$;

CREATE FUNCTION tidemark.invalidate_key(namespace text, cache text, key anycompatible) RETURNS void
LANGUAGE sql AS $$
  SELECT tidemark.publish(namespace,
    jsonb_build_object('keys', jsonb_build_array(jsonb_build_object('cache', cache, 'key', key::text))))
  WHERE key IS NOT NULL
$$;

CREATE FUNCTION tidemark.invalidate_cache(namespace text, cache text) RETURNS void
LANGUAGE sql AS $$
  SELECT tidemark.publish(namespace, jsonb_build_object('caches', jsonb_build_array(cache)))
$$;
