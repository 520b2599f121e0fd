/**
 * What an instance knows of its region's log. Not for use by applications.
 *
 * <p>An instance never looks for the entries that an invalidation names. It remembers, for each
 * target, the {@code newest} frame that named it, and judges a value when the value is read:
 *
 * <pre>max(stamp, mark) &gt;= max(horizon, newest[target])      for each of its targets</pre>
 *
 * <p>The value's {@code stamp} is the newest frame applied before its loader was called. The {@code
 * mark} is that of the bucket it came from, which has purged everything older. The {@code horizon}
 * is the time from which this instance has missed nothing. One test thus serves L1, L2 and a load
 * that has just finished, with tags named before or after the data was read.
 *
 * <p>Kafka can outrun the database's replication, so a stamp is set back by the region's {@code
 * sourceLag}. A value that fails for that reason alone stays out of Redis, and is
 * <em>tolerated</em> in L1 until a new load would pass.
 *
 * <p>Each number states a fact about Kafka or the source, so a frame may be applied twice, late, or
 * from a primary that has since been replaced. Only {@code vouched}, the claim to have missed
 * nothing, needs an unbroken run of frames. Pub/sub usually supplies one; a poll of the head
 * notices when it has not, and replays the stream. Once {@code vouched} is older than {@code
 * maxStaleness} the instance is <em>blind</em>, and trusts only what was loaded within that time.
 */
@NullMarked
package io.tidemark.client.log;

import org.jspecify.annotations.NullMarked;
