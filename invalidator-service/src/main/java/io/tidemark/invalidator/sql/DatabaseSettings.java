package io.tidemark.invalidator.sql;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.validation.ValidationMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** What every section of the configuration that names a database has. */
public abstract class DatabaseSettings {
  @JsonProperty private @Nullable String url;
  @JsonProperty private @Nullable String user;
  @JsonProperty private @Nullable String password;

  protected DatabaseSettings(@Nullable String defaultUrl) {
    this.url = defaultUrl;
  }

  /** The driver would quote a URL that it cannot read, with any password in it. */
  @JsonIgnore
  @ValidationMethod(
      message =
          "a database's url must be jdbc:postgresql://host[:port]/database or jdbc:h2:..., with user and password as settings of their own")
  public boolean isUrlUsable() {
    return (url().startsWith("jdbc:h2:") && !url().toLowerCase(Locale.ROOT).contains("password"))
        || (url().matches("jdbc:postgresql://[^@?/]+/[^@?/]*(\\?[^?]*)?")
            && Driver.parseURL(url(), null) != null);
  }

  boolean isPostgres() {
    return url().startsWith("jdbc:postgresql:");
  }

  protected String url() {
    return url == null ? "" : url.strip();
  }

  @Nullable String user() {
    return user;
  }

  @Nullable String password() {
    return password;
  }
}
