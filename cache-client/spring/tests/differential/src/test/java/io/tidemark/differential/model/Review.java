package io.tidemark.differential.model;

import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import lombok.Getter;
import lombok.Setter;

/** An entity that is not {@code Serializable}. */
@Entity
@Getter
@Setter
public class Review {
  @Id private Integer id;
  private int stars;

  @ManyToOne(fetch = FetchType.LAZY)
  private Book book;
}
