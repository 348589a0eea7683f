import { pagePath, site } from "../site";
import { say } from "../words";
import { spoken } from "../words/languages";
import { language } from "../words/texts";

/** The host's pages. They open beside the table, so that nobody leaves a queue by reading one. */
export function Footer() {
  const links = Object.entries(spoken.value?.pages ?? {}).map(([name, title]) => ({
    href: pagePath(name, language.value),
    title,
  }));
  if (site.contact) links.push({ href: site.contact, title: say("site.contact") });
  if (!links.length) return null;
  return (
    <footer class="site-footer">
      {links.map(({ href, title }) => (
        <a key={href} href={href} target="_blank" rel="noreferrer">
          {title}
        </a>
      ))}
    </footer>
  );
}
