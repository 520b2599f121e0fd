package io.tidemark.client.log;

import io.tidemark.protocol.Frame;
import io.tidemark.protocol.TargetId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Exact counts of the events that name a few targets, which tell a writer if it was alone. */
public final class Watches {
  private final Map<TargetId, List<Watch>> open = new HashMap<>();

  /** One target, from one position of the log onwards. */
  public final class Watch implements AutoCloseable {
    private final TargetId target;
    private final long since;
    private long seq;
    private int index;
    private boolean several;
    private int published;

    private Watch(TargetId target, long since) {
      this.target = target;
      this.since = since;
    }

    public TargetId target() {
      return target;
    }

    public boolean sawOnlyOwnEvent() {
      synchronized (Watches.this) {
        return seq != 0 && !several && published == 1;
      }
    }

    /** A frame can be applied twice, so a mention is known by its place. */
    private void mention(long frameSeq, int position) {
      if (frameSeq > since) {
        several |= seq != 0 && (seq != frameSeq || index != position);
        seq = frameSeq;
        index = position;
      }
    }

    @Override
    public void close() {
      synchronized (Watches.this) {
        open.computeIfPresent(
            target, (unused, all) -> all.remove(this) && all.isEmpty() ? null : all);
      }
    }
  }

  Watches() {}

  synchronized Watch open(TargetId target, long since) {
    Watch watch = new Watch(target, since);
    open.computeIfAbsent(target, unused -> new ArrayList<>()).add(watch);
    return watch;
  }

  /** This instance has published an event, which may reach the log after ours is judged. */
  synchronized void showPublished(List<TargetId> targets) {
    for (TargetId target : targets) {
      open.getOrDefault(target, List.of()).forEach(watch -> watch.published++);
    }
  }

  synchronized void show(Frame frame) {
    for (int i = 0; !open.isEmpty() && i < frame.targets().size(); i++) {
      for (Watch watch : open.getOrDefault(frame.targets().get(i), List.of())) {
        watch.mention(frame.seq(), i);
      }
    }
  }
}
