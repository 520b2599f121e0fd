package io.tidemark.client.codec;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** A dynamic proxy is its handler. Bytes name only a proxy class that exists, and define none. */
final class ProxyForm implements Form {
  private final Class<?> type;

  ProxyForm(Class<?> type) {
    this.type = type;
  }

  @Override
  public void write(GraphWriter graph, Object value)
      throws IOException, ReflectiveOperationException {
    InvocationHandler handler = Proxy.getInvocationHandler(value);
    if (!(handler instanceof Serializable)) {
      throw new Refusal(
          handler.getClass(),
          "handles a proxy and is not Serializable. Copy the proxy's data into a record");
    }
    graph.write(handler);
  }

  @Override
  public Object read(GraphReader graph, int handle)
      throws IOException, ReflectiveOperationException {
    return Proxy.newProxyInstance(
        type.getClassLoader(), type.getInterfaces(), (InvocationHandler) graph.readPresent());
  }
}
