/** By reason. The server's own sentences are in English, so only those meant for programs change. */
export const refusals: Record<string, string | undefined> = {
  REFRESH_TOKEN_INVALID: "Your sign-in has ended. Sign in again.",
  ID_TOKEN_INVALID: "That sign-in did not work, or took too long. Start again.",
};
