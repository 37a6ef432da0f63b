export default function GalleryDialog() {
  return null;
}
