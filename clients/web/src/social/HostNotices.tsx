import { timestampMs } from "@bufbuild/protobuf/wkt";
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { Variant } from "../gen/bura/v1/game_pb";
import type { Announcement, Notice } from "../gen/bura/v1/notice_pb";
import { explain, Problem } from "../parts/Problem";
import { sanctionText } from "../parts/sanction-text";
import { load, save } from "../saved";
import { useAction } from "../state/action";
import { say, sayEnum } from "../words";
import { language } from "../words/texts";
import { ban, dismissNotice, hostNews } from "./host-news";

const KEY = "bura.read-announcements";
const MOST_REMEMBERED = 40;
const LONGEST_TIMER_MS = 3_600_000;

const stored = load(KEY)?.ids;
const read = signal<string[]>(Array.isArray(stored) ? stored : []);

function markRead(id: string): void {
  read.value = [...read.value, id].slice(-MOST_REMEMBERED);
  save(KEY, { ids: read.value });
}

const endOf = ({ endsAt }: Announcement) => (endsAt ? timestampMs(endsAt) : 0);

function noticeText({ kind }: Notice): string | undefined {
  if (kind.case === "sanction") return sanctionText(kind.value);
  if (kind.case === "lifted") return say("social.host.lifted");
  if (kind.case === "reportedTableId") return say("social.host.reportActedOn");
  if (kind.case !== "refund") return undefined;
  const variant = sayEnum("game.variants", Variant, kind.value.variant);
  return say("social.host.refund", { points: kind.value.points, variant });
}

function Line({ text, lang, onRead }: { text: string; lang?: string; onRead(): unknown }) {
  const action = useAction();
  return (
    <div class="host-notice">
      <p lang={lang}>{text}</p>
      <Problem error={action.error} />
      <button
        type="button"
        class="dismiss"
        aria-label={say("social.dismiss")}
        onClick={() => action.run(async () => onRead())}
      >
        ×
      </button>
    </div>
  );
}

/** Above every page, the table included. */
export function HostNotices() {
  const { notices = [], announcements = [] } = hostNews.value ?? {};
  const [ticks, setTicks] = useState(0);
  const shown = announcements.filter(
    (each) => endOf(each) > Date.now() && !read.value.includes(each.id),
  );
  const firstEnd = Math.min(...shown.map(endOf));
  useEffect(() => {
    if (!shown.length) return;
    const timer = setTimeout(
      () => setTicks(ticks + 1),
      Math.min(firstEnd - Date.now(), LONGEST_TIMER_MS),
    );
    return () => clearTimeout(timer);
  }, [firstEnd, ticks]);
  return (
    <section class="host-notices" aria-live="polite" aria-label={say("social.host.notices")}>
      {ban.value ? <p class="host-notice ban">{explain(ban.value)}</p> : null}
      {notices.map((notice) => {
        const text = noticeText(notice);
        return text && <Line key={notice.id} text={text} onRead={() => dismissNotice(notice.id)} />;
      })}
      {shown.map(({ id, texts }) => {
        const lang = [language.value, "en", ...Object.keys(texts)].find((each) => texts[each]);
        return (
          <Line key={id} lang={lang} text={texts[lang ?? ""] ?? ""} onRead={() => markRead(id)} />
        );
      })}
    </section>
  );
}
