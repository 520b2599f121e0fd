package io.tidemark.springtest;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Note {
  @Id long id;
  String text;
}
