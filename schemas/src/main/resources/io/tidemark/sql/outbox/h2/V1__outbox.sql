-- The tables of ../postgresql, which explains them. H2 has no notifications, so relays poll.
CREATE TABLE tidemark.outbox (
  id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  namespace  varchar(200) NOT NULL,
  event      varchar(1040000) NOT NULL,
  created_at timestamp with time zone DEFAULT current_timestamp NOT NULL
);

CREATE INDEX outbox_by_namespace ON tidemark.outbox (namespace, id);

CREATE TABLE tidemark.outbox_rejected (
  id         bigint NOT NULL,
  namespace  varchar NOT NULL,
  event      varchar NOT NULL,
  created_at timestamp with time zone NOT NULL,
  cause      varchar NOT NULL
);
