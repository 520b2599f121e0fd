package io.tidemark.invalidator.admin;

import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.core.server.ServerFactory;
import io.dropwizard.core.server.SimpleServerFactory;
import io.dropwizard.jetty.ConnectorFactory;
import io.dropwizard.jetty.HttpConnectorFactory;
import io.dropwizard.util.DataSize;
import java.util.ArrayList;
import java.util.List;

/** Dropwizard listens on every interface unless told otherwise; we do the opposite. */
public final class Connectors {
  /** Room for the longest key, percent-encoded. */
  private static final DataSize LONGEST_REQUEST = DataSize.kibibytes(32);

  private Connectors() {}

  public static void applyDefaults(ServerFactory server) {
    List<ConnectorFactory> connectors = new ArrayList<>();
    if (server instanceof DefaultServerFactory standard) {
      connectors.addAll(standard.getApplicationConnectors());
      connectors.addAll(standard.getAdminConnectors());
    } else if (server instanceof SimpleServerFactory simple) {
      connectors.add(simple.getConnector());
    }
    for (ConnectorFactory connector : connectors) {
      if (connector instanceof HttpConnectorFactory http && http.getBindHost() == null) {
        http.setBindHost("127.0.0.1");
      }
      if (connector instanceof HttpConnectorFactory http
          && http.getMaxRequestHeaderSize().compareTo(LONGEST_REQUEST) < 0) {
        http.setMaxRequestHeaderSize(LONGEST_REQUEST);
      }
    }
  }
}
