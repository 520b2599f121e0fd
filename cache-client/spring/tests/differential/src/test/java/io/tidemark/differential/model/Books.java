package io.tidemark.differential.model;

import java.util.List;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.jpa.repository.JpaRepository;

public interface Books extends JpaRepository<Book, Integer> {
  interface Title {
    Integer getId();

    String getTitle();
  }

  record Summary(Integer id, String title) {}

  Page<Book> findPageByAuthorId(int author, Pageable page);

  Slice<Book> findSliceByAuthorId(int author, Pageable page);

  <T> List<T> findByAuthorIdOrderById(int author, Class<T> projection);
}
