import { link } from "../route";
import { admin } from "./admin-api";
import { Grid, Pages, timeText, Who } from "./parts";

export function AuditLog({ accountId }: { accountId?: string }) {
  return (
    <Pages read={(pageToken, options) => admin.listAuditLog({ accountId, pageToken }, options)}>
      {({ entries }) => (
        <Grid
          heads={["When", "By", "Action", "On", "Reason"]}
          rows={entries.map((each) => [
            timeText(each.madeAt),
            <bdi key="by">{each.operatorName || each.operator}</bdi>,
            each.action,
            <span key="on" class="seats">
              {each.accountId && <Who id={each.accountId} name={each.accountName} />}
              {each.tableId && <a href={link("table", each.tableId)}>a table</a>}
            </span>,
            each.detail,
          ])}
        />
      )}
    </Pages>
  );
}
