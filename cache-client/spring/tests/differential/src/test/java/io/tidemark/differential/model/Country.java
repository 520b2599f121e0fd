package io.tidemark.differential.model;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.Serializable;
import lombok.Getter;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;

/** Kept in Hibernate's second-level cache, where that is on. */
@Entity
@Getter
@Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
public class Country implements Serializable {
  @Id private Integer id;
  private String name;
}
