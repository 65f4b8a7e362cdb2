import { useEffect, useRef, useState } from "react";
import { upload } from "../../../api/files";
import { errorsAt, type Refusal } from "../../../api/hooks";
import { Button } from "../../../components/button";
import { Field } from "../../../components/fields";
import { fileSize } from "../../../components/words";
import type { Uploaded } from "./plan";

interface Transfer {
  id: number;
  file: File;
  stop: AbortController;
  share: number;
  error?: string;
}

/** Sends files in turn, which leaves the browser's other connections to the page. */
export function useTransfers(onDone: (uploaded: Uploaded) => void) {
  const [transfers, setTransfers] = useState<Transfer[]>([]);
  const queue = useRef({ count: 0, last: Promise.resolve(), leaving: new AbortController() });
  useEffect(() => {
    const leaving = (queue.current.leaving = new AbortController());
    return () => leaving.abort();
  }, []);
  const update = (id: number, changes: Partial<Transfer>) =>
    setTransfers((all) => all.map((one) => (one.id === id ? { ...one, ...changes } : one)));
  const drop = (id: number) => setTransfers((all) => all.filter((one) => one.id !== id));

  async function send({ id, file, stop }: Transfer) {
    try {
      const signal = AbortSignal.any([stop.signal, queue.current.leaving.signal]);
      const uploadId = await upload(file, { signal, onProgress: (share) => update(id, { share }) });
      onDone({
        filename: file.name,
        mediaType: file.type || "application/octet-stream",
        size: file.size,
        uploadId,
      });
      drop(id);
    } catch (error) {
      update(id, { error: (error as Error).message });
    }
  }

  return {
    transfers,
    add(file: File) {
      const transfer = { id: ++queue.current.count, file, stop: new AbortController(), share: 0 };
      setTransfers((all) => [...all, transfer]);
      queue.current.last = queue.current.last.then(() => send(transfer));
    },
    remove({ id, stop }: Transfer) {
      stop.abort();
      drop(id);
    },
  };
}

interface Props {
  files: Uploaded[];
  onRemove: (file: Uploaded) => void;
  sending: ReturnType<typeof useTransfers>;
  errors: Refusal[];
}

export function Files({ files, onRemove, sending, errors }: Props) {
  return (
    <div className="stack tight">
      <Field
        label="Files (optional)"
        hint="Choose or drop what reviewers should read."
        errors={errors.filter(({ path }) => path === "/artifacts").map(({ message }) => message)}
      >
        {(wiring) => (
          <input
            {...wiring}
            type="file"
            multiple
            className="drop"
            onChange={({ target }) => {
              for (const file of target.files ?? []) sending.add(file);
              target.value = "";
            }}
          />
        )}
      </Field>
      <ul className="files plain-list" aria-label="Files" aria-live="polite">
        {files.map((file, index) => (
          <li key={file.uploadId}>
            <div>
              <span className="text">{file.filename}</span>{" "}
              <span className="hint">{fileSize(file.size)}, uploaded</span>
              {errorsAt(errors, `/artifacts/${index}`).map((message) => (
                <p key={message} className="field-error">
                  {message}
                </p>
              ))}
            </div>
            <Button
              variant="quiet"
              aria-label={`Remove ${file.filename}`}
              onClick={() => onRemove(file)}
            >
              Remove
            </Button>
          </li>
        ))}
        {sending.transfers.map((transfer) => {
          const { id, file, share, error } = transfer;
          return (
            <li key={id}>
              <div>
                <span className="text">{file.name}</span>{" "}
                <span className="hint">{fileSize(file.size)}</span>
                {error ? (
                  <p className="field-error">{error}</p>
                ) : (
                  <progress aria-label={`Uploading ${file.name}`} value={share} />
                )}
              </div>
              <Button
                variant="quiet"
                aria-label={`Remove ${file.name}`}
                onClick={() => sending.remove(transfer)}
              >
                Remove
              </Button>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
