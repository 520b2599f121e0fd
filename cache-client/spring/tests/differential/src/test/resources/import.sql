insert into author (id, name) select x, 'Author ' || x from system_range(1, 9);
insert into book (id, title, author_id, version) select x, 'Book ' || x, mod(x - 1, 9) + 1, 0 from system_range(1, 27);
insert into book_labels (book_id, labels) select x, 'new' from system_range(1, 27);
insert into review (id, stars, book_id) select x, 4, x from system_range(1, 9);
insert into country (id, name) select x, 'Old name' from system_range(1, 9);
