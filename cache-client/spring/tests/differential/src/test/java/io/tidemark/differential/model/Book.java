package io.tidemark.differential.model;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Version;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Set;
import lombok.Getter;
import lombok.Setter;

@Entity
@Getter
@Setter
public class Book implements Serializable {
  @Id private Integer id;
  @Version private int version;
  private String title;

  @ManyToOne(fetch = FetchType.LAZY)
  private Author author;

  @ElementCollection private Set<String> labels = new HashSet<>();
}
