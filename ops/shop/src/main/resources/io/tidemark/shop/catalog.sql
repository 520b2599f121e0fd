CREATE TABLE category (
  id BIGINT PRIMARY KEY,
  name VARCHAR(100) NOT NULL,
  discount_percent INT NOT NULL DEFAULT 0 CHECK (discount_percent BETWEEN 0 AND 100)
);

CREATE TABLE product (
  id BIGINT PRIMARY KEY,
  category_id BIGINT NOT NULL REFERENCES category,
  name VARCHAR(100) NOT NULL,
  list_price DECIMAL(10, 2) NOT NULL CHECK (list_price >= 0)
);

CREATE INDEX ON product (category_id, id);

CREATE VIEW offer AS
  SELECT p.id, p.category_id, p.name,
         CAST(p.list_price * (100 - c.discount_percent) / 100 AS DECIMAL(10, 2)) AS price
  FROM product p JOIN category c ON c.id = p.category_id;

INSERT INTO category (id, name) VALUES (7, 'Kitchen');
INSERT INTO product VALUES (1, 7, 'Kettle', 35.00), (2, 7, 'Teapot', 24.00), (3, 7, 'Mug', 8.00);
INSERT INTO product SELECT n, 7, 'Spare part ' || n, 5.00 FROM generate_series(4, 100000) AS ids (n);
