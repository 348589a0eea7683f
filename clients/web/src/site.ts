/** What the host's site folder says. The gateway writes it into the page's head. */

export interface SiteLanguage {
  code: string;
  /** As its own speakers write it. */
  name: string;
  /** The path of its texts. */
  words: string | null;
  siteName: string;
  /** The titles of the host's pages, by path. */
  pages: Record<string, string>;
}

interface Site {
  release: string;
  defaultLanguage: string;
  languages: SiteLanguage[];
  /** The path of the host's corrections to English, which fills the gaps in every language. */
  englishWords: string | null;
  logo: string | null;
  cardBack: string | null;
  contact: string | null;
  termsVersion: string | null;
  match: { variant?: number; target: number; sukhoi: boolean; house: string[] };
}

/** For a page that the gateway has not dressed. */
const PLAIN: Site = {
  release: "",
  defaultLanguage: "en",
  languages: [{ code: "en", name: "English", words: null, siteName: "Bura", pages: {} }],
  englishWords: null,
  logo: null,
  cardBack: null,
  contact: null,
  termsVersion: null,
  match: { target: 11, sukhoi: false, house: [] },
};

const written = globalThis.document?.querySelector<HTMLMetaElement>("meta[name=bura-site]");

export const site: Site = written ? JSON.parse(written.content) : PLAIN;

export function languageOf(code: string): SiteLanguage | undefined {
  return site.languages.find((each) => each.code === code);
}

/** The first of `tags` that the site speaks, as "pt-BR" or else as "pt". Failing all, its default. */
export function bestLanguage(tags: readonly string[]): string {
  const wanted = tags.flatMap((tag) => [tag, tag.replace(/-.*/, "")]);
  const offered = (tag: string) =>
    site.languages.find(({ code }) => code.toLowerCase() === tag.toLowerCase());
  return wanted.map(offered).find(Boolean)?.code ?? site.defaultLanguage;
}

export function pagePath(name: string, language: string): string {
  return `${name}?language=${language}`;
}
