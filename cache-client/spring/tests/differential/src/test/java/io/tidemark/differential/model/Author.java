package io.tidemark.differential.model;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import lombok.Getter;
import lombok.Setter;

/** Equal by its id, which is all that its text shows. */
@Entity
@Getter
@Setter
public class Author implements Serializable {
  @Id private Integer id;
  private String name;

  @OneToMany(mappedBy = "author")
  @OrderBy("id")
  private List<Book> books = new ArrayList<>();

  @Override
  public boolean equals(Object other) {
    return other instanceof Author author && id != null && id.equals(author.getId());
  }

  @Override
  public int hashCode() {
    return Author.class.hashCode();
  }

  @Override
  public String toString() {
    return "Author#" + id;
  }
}
