import type { MediaPart } from './message.js';

/** A second of speech is about 32 tokens, and 16 KB as an MP3. */
const AUDIO_BYTES_PER_TOKEN = 500;
const TEXT_BYTES_PER_TOKEN = 3;

/** One character for each byte. A file that is only named, by a URL or an id, has none. */
function bytesOf(data: string | Uint8Array): string {
  if (typeof data !== 'string') return new TextDecoder('latin1').decode(data);
  try {
    return atob(data.replace(/^data:[^,]*,/, ''));
  } catch {
    return '';
  }
}

/** A compressed PDF hides its page objects, but each page still has a stream of its own. */
function pagesOf(pdf: string): number {
  return (pdf.match(/\/Type\s*\/Page\b/g) ?? pdf.match(/endstream/g))?.length ?? 0;
}

/** Providers scale an image down, so only a document or a sound costs more for being larger. */
export function tokensOfMedia({ file }: MediaPart, mediaTokens: number): number {
  if (!file || file.mediaType.startsWith('image')) return mediaTokens;
  const bytes = bytesOf(file.data);
  // The model reads a page twice, as text and as a picture.
  if (bytes.startsWith('%PDF') || file.mediaType.endsWith('pdf')) return Math.max(1, 2 * pagesOf(bytes)) * mediaTokens;
  const bySize = (bytesPerToken: number): number => Math.max(mediaTokens, Math.ceil(bytes.length / bytesPerToken));
  if (/^(?:audio|video)\//.test(file.mediaType)) return bySize(AUDIO_BYTES_PER_TOKEN);
  return file.mediaType.includes('/') ? bySize(TEXT_BYTES_PER_TOKEN) : mediaTokens;
}
