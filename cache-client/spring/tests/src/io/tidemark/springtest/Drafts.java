package io.tidemark.springtest;

import io.tidemark.spring.CacheTags;
import io.tidemark.spring.InvalidateTags;
import java.util.List;
import java.util.Optional;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.JpaRepository;

/** A Spring Data repository, which annotates the methods that it inherits. */
@CacheConfig(cacheNames = "drafts")
interface Drafts extends JpaRepository<Draft, Long> {
  @Override
  @Cacheable
  Optional<Draft> findById(Long id);

  @Override
  @Cacheable
  @CacheTags("drafts")
  List<Draft> findAll();

  @Override
  @Cacheable
  Page<Draft> findAll(Pageable page);

  @Override
  @CachePut(key = "#result.id()")
  @CacheTags({})
  <S extends Draft> S save(S draft);

  @Override
  @InvalidateTags("drafts")
  void deleteAllInBatch();
}
