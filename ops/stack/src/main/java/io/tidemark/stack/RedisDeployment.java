package io.tidemark.stack;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One region's Redis, in any {@link Topology}. */
public final class RedisDeployment implements AutoCloseable {
  /** The name under which the sentinels know the primary. */
  public static final String SENTINEL_MASTER = "tidemark";

  private static final int SENTINELS = 3;
  private static final int CLUSTER_PRIMARIES = 3;
  private static final int SLOTS = 16_384;

  private final Path dir;
  private final Topology topology;
  private final RedisOptions options;
  private final String program = Checkout.provision("redis");
  private final List<RedisNode> nodes = new ArrayList<>();
  private final List<RedisNode> sentinels = new ArrayList<>();
  private final List<TcpProxy> proxies = new ArrayList<>();
  private final Faults faults = new Faults();

  private RedisDeployment(Path dir, Topology topology, RedisOptions options) {
    this.dir = dir;
    this.topology = topology;
    this.options = options;
  }

  public static RedisDeployment start(Path dir, Topology topology) {
    return start(dir, topology, RedisOptions.defaults());
  }

  /** Returns once every slot is served, every replica is in step and a failover could happen. */
  public static RedisDeployment start(Path dir, Topology topology, RedisOptions options) {
    if (options.replicasPerPrimary > 0 && topology != Topology.CLUSTER) {
      throw new IllegalArgumentException("replicasPerPrimary is for CLUSTER, not " + topology);
    }
    RedisDeployment deployment = new RedisDeployment(dir, topology, options);
    try {
      switch (topology) {
        case STANDALONE -> deployment.startNode(List.of());
        case SENTINEL -> deployment.startWithSentinels();
        case CLUSTER -> deployment.startCluster();
      }
      return deployment;
    } catch (RuntimeException e) {
      deployment.close();
      throw e;
    }
  }

  public Topology topology() {
    return topology;
  }

  /** The address to give a client: a sentinel's, a proxy's or the first node's. */
  public String uri() {
    return sentinels.isEmpty()
        ? RedisNode.uri(announcedPort(nodes.get(0)))
        : sentinels.get(0).uri();
  }

  /** The port at which clients, replicas and sentinels reach a node: its proxy's, if it has one. */
  public int announcedPort(RedisNode node) {
    return options.proxied ? proxies.get(nodes.indexOf(node)).port() : node.port();
  }

  /** The nodes that hold data, dead or alive, starting with those that began as primaries. */
  public List<RedisNode> nodes() {
    return List.copyOf(nodes);
  }

  /** The running nodes that now say they are primaries. It asks them, so none may be frozen. */
  public List<RedisNode> primaries() {
    return nodes.stream().filter(RedisNode::isPrimary).toList();
  }

  public List<RedisNode> sentinels() {
    return List.copyOf(sentinels);
  }

  /** The process ids of the nodes, and then of the sentinels. */
  public List<Long> pids() {
    return processes().map(RedisNode::pid).toList();
  }

  /** Controls the traffic through all of this deployment's proxies. */
  public Faults faults() {
    if (!options.proxied) {
      throw new IllegalStateException("faults need RedisOptions.defaults().proxied()");
    }
    return faults;
  }

  @Override
  public void close() {
    proxies.forEach(TcpProxy::close);
    processes().forEach(RedisNode::close);
  }

  private Stream<RedisNode> processes() {
    return Stream.concat(nodes.stream(), sentinels.stream());
  }

  private RedisNode startNode(List<String> roleConfig) {
    RedisNode node = new RedisNode(dir, program, Ports.free(), false);
    nodes.add(node);
    List<String> config = new ArrayList<>(roleConfig);
    if (options.proxied) {
      TcpProxy proxy = TcpProxy.start(node.port(), faults);
      proxies.add(proxy);
      config.add("cluster-announce-port " + proxy.port());
      config.add("replica-announce-port " + proxy.port());
    }
    config.addAll(options.config);
    node.start(config);
    return node;
  }

  private void startWithSentinels() {
    String primary = Ports.HOST + " " + announcedPort(startNode(List.of()));
    awaitInStep(startNode(List.of("replicaof " + primary)));
    for (int i = 0; i < SENTINELS; i++) {
      RedisNode sentinel = new RedisNode(dir, program, Ports.free(), true);
      sentinels.add(sentinel);
      sentinel.start(
          List.of(
              "sentinel monitor " + SENTINEL_MASTER + " " + primary + " 2",
              "sentinel auth-user " + SENTINEL_MASTER + " " + RedisNode.USER,
              "sentinel auth-pass " + SENTINEL_MASTER + " " + RedisNode.USER,
              "sentinel down-after-milliseconds " + SENTINEL_MASTER + " 2000",
              "sentinel failover-timeout " + SENTINEL_MASTER + " 5000"));
    }
    for (RedisNode sentinel : sentinels) {
      sentinel.awaitReply("aware of its peers", "slaves=1,sentinels=" + SENTINELS, "INFO");
    }
  }

  private void startCluster() {
    int size = CLUSTER_PRIMARIES * (1 + options.replicasPerPrimary);
    for (int i = 0; i < size; i++) {
      int busPort = Ports.free();
      RedisNode node =
          startNode(
              List.of(
                  "cluster-enabled yes",
                  "cluster-port " + busPort,
                  "cluster-announce-ip " + Ports.HOST,
                  "cluster-announce-bus-port " + busPort,
                  "cluster-node-timeout 3000"));
      node.call("CLUSTER", "SET-CONFIG-EPOCH", "" + (i + 1));
      if (i < CLUSTER_PRIMARIES) {
        int first = SLOTS * i / CLUSTER_PRIMARIES;
        int last = SLOTS * (i + 1) / CLUSTER_PRIMARIES - 1;
        node.call("CLUSTER", "ADDSLOTSRANGE", "" + first, "" + last);
      }
      for (RedisNode earlier : nodes.subList(0, i)) {
        earlier.call("CLUSTER", "MEET", Ports.HOST, "" + node.port(), "" + busPort);
      }
    }
    for (RedisNode node : nodes) {
      node.awaitReply("serving the cluster", "cluster_state:ok", "CLUSTER", "INFO");
    }
    attachClusterReplicas();
  }

  private void attachClusterReplicas() {
    List<RedisNode> replicas = nodes.subList(CLUSTER_PRIMARIES, nodes.size());
    for (int i = 0; i < replicas.size(); i++) {
      String primaryId = nodes.get(i % CLUSTER_PRIMARIES).call("CLUSTER", "MYID");
      replicas.get(i).call("CLUSTER", "REPLICATE", primaryId);
    }
    replicas.forEach(RedisDeployment::awaitInStep);
    // A primary votes only for a node that it knows to be a replica.
    for (RedisNode node : nodes) {
      node.await("aware of every replica", () -> replicasKnownTo(node) == replicas.size());
    }
  }

  private static long replicasKnownTo(RedisNode node) {
    return node.call("CLUSTER", "NODES").lines().filter(line -> line.contains("slave")).count();
  }

  private static void awaitInStep(RedisNode replica) {
    replica.awaitReply("in step with its primary", "master_link_status:up", "INFO", "replication");
  }
}
