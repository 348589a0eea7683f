import { StaffRole } from "../gen/bura/v1/notice_pb";
import { admin, isOperator, useRead } from "./admin-api";
import { Act, type Deed, Failure, Grid, Input, Panel, Pick, timeText, Who, wordsOf } from "./parts";

const setRole =
  (isGranted: boolean, newKey = false): Deed =>
  async (field) => {
    const role = isGranted ? Number(field("role")) : StaffRole.UNSPECIFIED;
    const done = await admin.setStaffRole({
      account: field("account"),
      role,
      newKey,
      reason: field("reason"),
    });
    const key = new URLSearchParams(done.authenticatorUri.split("?")[1]).get("secret");
    const said = `${done.account?.name} has ${role ? `the role of ${wordsOf(StaffRole[role])}` : "no role"}.`;
    return key
      ? `${said} Their authenticator's key is shown once, so pass it on privately: ${key}`
      : said;
  };

export function Staff() {
  const { answer, error } = useRead((options) => admin.listStaff({}, options));
  return (
    <Panel title="Who has a role">
      <Failure error={error} />
      {answer && (
        <Grid
          heads={["Who", "Role", "Since"]}
          rows={answer.staff.map(({ account, role, grantedAt }) => [
            <Who key="who" id={account?.id} name={account?.name} />,
            wordsOf(StaffRole[role]),
            timeText(grantedAt),
          ])}
        />
      )}
      {isOperator() && (
        <Act
          deeds={{
            Grant: setRole(true),
            "Grant with a new key": setRole(true, true),
            Revoke: setRole(false),
          }}
        >
          <Input label="Name or id" name="account" required />
          <Pick
            label="Role"
            name="role"
            options={[
              [StaffRole.MODERATOR, "Moderator"],
              [StaffRole.OPERATOR, "Operator"],
            ]}
          />
        </Act>
      )}
    </Panel>
  );
}
