import { SingleBar } from "cli-progress";

/** On standard error, and only if that is a terminal and the size is known. */
export function progressBar(bytes: number) {
  const bar = new SingleBar({
    format: "{bar} {percentage}% | {rows} rows",
    clearOnComplete: true,
    linewrap: true,
  });
  let shown = false;
  const stop = () => {
    if (shown) bar.stop();
    shown = false;
  };
  return {
    stop,
    update(read: number, rows: number) {
      if (bytes === 0) return;
      if (shown) bar.update(read, { rows });
      else bar.start(bytes, read, { rows });
      shown = true;
    },
    /** Takes the bar off the line until its next update, so that a message can be printed. */
    around(print: () => void) {
      stop();
      print();
    },
  };
}
