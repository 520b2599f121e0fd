package io.tidemark.shop;

import java.math.BigDecimal;

/** What a product page shows. The price includes the category's discount. */
public record Product(long id, long categoryId, String name, BigDecimal price) {}
