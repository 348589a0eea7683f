export function HostNotices() {
  return null;
}
