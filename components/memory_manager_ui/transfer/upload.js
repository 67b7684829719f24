// Sends a file as events, since Reflex's upload route spools to disk and serves its folder to anyone.
// Each part waits for the last one's receipt, so a slow link still has room for the socket's pings.
import { useEffect, useState } from "react";
import { useProps, useSurface } from "../kit/surface.js";

// As base64, about half of the 1 MB that Reflex allows one message.
const PART_BYTES = 384 * 1024;
const AFTER_SENDING = { preview: "reading", import: "saving" };

function toBase64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1));
    reader.readAsDataURL(blob);
  });
}

export function useUpload() {
  const { receipt } = useProps();
  const { emit } = useSurface();
  const [upload, setUpload] = useState(null);

  useEffect(() => {
    if (!upload) return undefined;
    let wanted = true;
    const { id, offset, purpose, file } = upload;
    toBase64(file.blob.slice(offset, offset + PART_BYTES)).then((data) => {
      if (!wanted) return;
      emit("send", { id, purpose, name: file.name, answers: file.answers, size: file.blob.size, offset, data });
    });
    return () => (wanted = false);
  }, [upload]);

  useEffect(() => {
    if (!upload || receipt?.id !== upload.id) return;
    setUpload(receipt.received < upload.file.blob.size ? { ...upload, offset: receipt.received } : null);
  }, [receipt?.id, receipt?.received]);

  return {
    // Once the last part is on its way the server will act on it, so an import can no longer be cancelled.
    step: upload && (upload.offset + PART_BYTES < upload.file.blob.size ? "sending" : AFTER_SENDING[upload.purpose]),
    progress: upload && { done: upload.offset, total: upload.file.blob.size },
    start: (file, purpose) => setUpload({ id: Math.random().toString(36).slice(2), offset: 0, purpose, file }),
    stop: () => setUpload(null),
  };
}
