/** The receiver takes a batch in one task, in which it serves nobody else. */
const maxBatchSize = 100;

export interface Batching<Message> {
  /** A batch is an array. */
  post(message: Message | Message[]): void;
  canWait(message: Message): boolean;
  /** Hears of a message that waited and then could not be sent. */
  onUnsent(message: Message, error: unknown): void;
}

/**
 * A message between processes costs far more than its size. So the first of a turn leaves at once, and those that
 * follow and can wait leave together at the turn's end. The order is kept.
 */
export function batching<Message>({ post, canWait, onUnsent }: Batching<Message>): (message: Message) => void {
  const waiting: Message[] = [];
  let isInTurn = false;

  function postAll(batch: Message[]): void {
    try {
      post(batch);
    } catch (error) {
      // Together they may be too large.
      if (batch.length > 1) for (const message of batch) postAll([message]);
      else onUnsent(batch[0] as Message, error);
    }
  }

  function flush(): void {
    if (waiting.length > 0) postAll(waiting.splice(0));
  }

  return (message) => {
    if (isInTurn && canWait(message)) {
      if (waiting.push(message) === maxBatchSize) flush();
      return;
    }
    flush();
    post(message);
    if (isInTurn) return;
    isInTurn = true;
    queueMicrotask(() => {
      isInTurn = false;
      flush();
    });
  };
}
