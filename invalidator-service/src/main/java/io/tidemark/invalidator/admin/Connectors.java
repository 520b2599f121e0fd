package io.tidemark.invalidator.admin;

import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.core.server.ServerFactory;
import io.dropwizard.core.server.SimpleServerFactory;
import io.dropwizard.jetty.ConnectorFactory;
import io.dropwizard.jetty.HttpConnectorFactory;
import java.util.ArrayList;
import java.util.List;

/** Dropwizard listens on every interface unless told otherwise; we do the opposite. */
public final class Connectors {
  private Connectors() {}

  public static void bindToLoopbackByDefault(ServerFactory server) {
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
    }
  }
}
