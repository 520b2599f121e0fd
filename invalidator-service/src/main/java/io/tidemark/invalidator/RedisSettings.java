package io.tidemark.invalidator;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.util.DataSize;
import io.dropwizard.util.DataSizeUnit;
import io.dropwizard.validation.MinDataSize;
import io.dropwizard.validation.selfvalidating.SelfValidating;
import io.dropwizard.validation.selfvalidating.SelfValidation;
import io.dropwizard.validation.selfvalidating.ViolationCollector;
import io.lettuce.core.SslOptions;
import io.tidemark.Namespace;
import io.tidemark.protocol.Layout;
import io.tidemark.redis.RedisAddress;
import io.tidemark.redis.RedisLink;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One deployment in the {@code redis} section of the configuration. */
@SelfValidating
public final class RedisSettings {
  @JsonProperty
  @NotNull
  @Pattern(regexp = Namespace.PATTERN, message = "must be " + Namespace.RULE)
  private String name = "default";

  @JsonProperty private @Nullable String uri;

  /** Which of the invalidator's namespaces it holds; all of them if null. */
  @JsonProperty
  @Size(min = 1, message = "must name one, or be left out")
  private @Nullable List<@NotNull String> namespaces;

  /** PEM files, for {@code rediss://} with a private authority or a client certificate. */
  @JsonProperty private @Nullable File caFile;

  @JsonProperty private @Nullable File certFile;
  @JsonProperty private @Nullable File keyFile;

  @JsonProperty
  @Min(1)
  @Max(Layout.MAX_BUCKETS)
  private @Nullable Integer buckets;

  @JsonProperty
  @NotNull
  @MinDataSize(value = 64, unit = DataSizeUnit.KIBIBYTES)
  private DataSize maxLogSize = DataSize.mebibytes(64);

  @JsonIgnore
  @SelfValidation
  public void validate(ViolationCollector violations) {
    try {
      RedisAddress.parse(uri());
    } catch (IllegalArgumentException e) {
      violations.addViolation("uri", "is " + e.getMessage());
    }
    if ((certFile == null) != (keyFile == null)) {
      violations.addViolation("certFile", "and keyFile go together");
    }
    try {
      tls().createSslContextBuilder().build();
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      violations.addViolation("caFile, certFile and keyFile must be readable PEM files");
    }
  }

  String uri() {
    return Objects.toString(uri, "");
  }

  String name() {
    return name;
  }

  List<String> namespacesAmong(List<String> all) {
    return namespaces == null ? all : namespaces;
  }

  RedisLink newLink(Duration commandTimeout) {
    return new RedisLink(RedisAddress.parse(uri()), tls(), commandTimeout);
  }

  private SslOptions tls() {
    SslOptions.Builder tls = SslOptions.builder();
    if (caFile != null) {
      tls.trustManager(caFile);
    }
    if (certFile != null && keyFile != null) {
      tls.keyManager(certFile, keyFile, null);
    }
    return tls.build();
  }

  @Nullable Integer buckets() {
    return buckets;
  }

  long maxLogBytes() {
    return maxLogSize.toBytes();
  }
}
