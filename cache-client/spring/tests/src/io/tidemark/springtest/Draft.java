package io.tidemark.springtest;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.io.Serializable;

@Entity
class Draft implements Serializable {
  private static final long serialVersionUID = 1;

  @Id long id;
  @Version Long version;
  String text;

  public long id() {
    return id;
  }
}
