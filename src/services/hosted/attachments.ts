/** Decides which materials fit in a request. Each is sent whole, or not at all and with the reason. */
import { buffer } from "node:stream/consumers";
import { imageSize } from "image-size";
import { readContent } from "../../db/content.js";
import type { Material } from "../../db/generated/prisma/client.js";
import type { App } from "../context.js";
import type { ImageType, Limits, Part } from "./provider.js";

export type Attachment = Part | { type: "omitted"; reason: string };

const omitted = (reason: string): Attachment => ({ type: "omitted", reason });

const TOO_LARGE = omitted("It is too large for the room left in this request.");
const TOO_MANY_PAGES = omitted("It would take this request past its limit on pages and images.");

/** How each format begins, read as Latin-1. A declared media type that is wrong would fail the call. */
const IMAGE_SIGNATURES: [ImageType, (start: string) => boolean][] = [
  ["image/png", (start) => start.startsWith("\x89PNG\r\n\x1a\n")],
  ["image/jpeg", (start) => start.startsWith("\xff\xd8\xff")],
  ["image/gif", (start) => /^GIF8[79]a/.test(start)],
  ["image/webp", (start) => /^RIFF.{4}WEBP/s.test(start)],
];

const imageTypeOf = (start: string): ImageType | undefined =>
  IMAGE_SIGNATURES.find(([, matches]) => matches(start))?.[0];

/** Readers allow bytes before the header. Undeclared, those could be an archive's, or a quotation. */
const isPdf = ({ mediaType, excerpt }: Material, start: string): boolean =>
  /^application\/pdf\s*(;|$)/i.test(mediaType)
    ? start.includes("%PDF-")
    : excerpt === null && /^\s*%PDF-/.test(start);

const base64Length = (bytes: number): number => Math.ceil(bytes / 3) * 4;

export const bytesAsSent = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** What is left of one request's limits. A material is read whole only once its size fits. */
export class Room {
  private readonly limits: Limits;
  private bytes: number;
  private textBytes: number;
  private pages: number;
  private readonly imageSides: number[] = [];

  constructor(
    private readonly app: App,
    takenBytes: number,
  ) {
    this.limits = app.provider.limits;
    this.bytes = this.limits.requestBytes - takenBytes;
    this.textBytes = app.settings.hostedTextBytes;
    this.pages = this.limits.pages;
  }

  async attach(material: Material): Promise<Attachment> {
    if (material.withdrawnAt) return omitted("It was withdrawn.");
    // By its bytes, whatever its media type: this reviewer has no tool with which to open a file.
    const start = material.excerpt ?? (await this.startOf(material));
    if (isPdf(material, start)) return this.attachPdf(material);
    if (material.excerpt !== null) return this.attachText(material);
    if (imageTypeOf(start)) return this.attachImage(material);
    return omitted("It is not UTF-8 text, a PDF, or a JPEG, PNG, GIF or WebP image.");
  }

  private async startOf(material: Material): Promise<string> {
    for await (const chunk of readContent(this.app.store.query, material))
      return chunk.toString("latin1", 0, 1024);
    return "";
  }

  private async attachText(material: Material): Promise<Attachment> {
    if (material.sizeBytes > Math.min(this.textBytes, this.bytes)) return TOO_LARGE;
    const text = (await this.read(material)).toString();
    const size = bytesAsSent(text);
    if (size > this.bytes) return TOO_LARGE;
    this.bytes -= size;
    this.textBytes -= material.sizeBytes;
    return { type: "text", text };
  }

  private async attachPdf(material: Material): Promise<Attachment> {
    const size = base64Length(material.sizeBytes);
    if (size > this.bytes) return TOO_LARGE;
    const bytes = await this.read(material);
    const source = bytes.toString("latin1");
    if (/\/Encrypt(\s+\d+\s+\d+\s+R|\s*<<)/.test(source)) return omitted("It is encrypted.");
    const pages = pagesOf(source);
    if (pages > this.pages) return TOO_MANY_PAGES;
    this.bytes -= size;
    this.pages -= pages;
    return { type: "pdf", base64: bytes.toString("base64") };
  }

  private async attachImage(material: Material): Promise<Attachment> {
    const size = base64Length(material.sizeBytes);
    if (size > Math.min(this.limits.imageBytes, this.bytes)) return TOO_LARGE;
    if (this.pages === 0) return TOO_MANY_PAGES;
    const bytes = await this.read(material);
    const image = describeImage(bytes);
    if (!image) return omitted("It is not a readable image.");
    const sides = [...this.imageSides, image.side];
    if (Math.max(...sides) > this.limits.imagePixels(sides.length)) {
      return omitted("It would take this request past its limit on the dimensions of images.");
    }
    this.imageSides.push(image.side);
    this.bytes -= size;
    this.pages -= 1;
    return { type: "image", mediaType: image.mediaType, base64: bytes.toString("base64") };
  }

  private read(material: Material): Promise<Buffer> {
    return buffer(readContent(this.app.store.query, material));
  }
}

/** It misses pages inside compressed object streams, which are not inflated: they could be any size. */
const pagesOf = (source: string): number => source.match(/\/Type\s*\/Page\b/g)?.length ?? 1;

function describeImage(bytes: Buffer): { mediaType: ImageType; side: number } | undefined {
  const mediaType = imageTypeOf(bytes.toString("latin1", 0, 12));
  if (!mediaType) return undefined;
  try {
    const { width, height } = imageSize(bytes);
    return width > 0 && height > 0 ? { mediaType, side: Math.max(width, height) } : undefined;
  } catch {
    return undefined;
  }
}
