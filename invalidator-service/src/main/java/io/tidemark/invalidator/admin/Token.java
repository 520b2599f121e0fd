package io.tidemark.invalidator.admin;

import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;

/** A bearer token for the admin connector. */
public record Token(
    @NotBlank String name,
    @NotNull @Size(min = 16, message = "must have at least 16 characters") String secret) {

  @Override
  public String toString() {
    return name;
  }
}
