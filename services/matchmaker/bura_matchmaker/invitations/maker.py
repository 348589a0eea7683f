"""Making invitations: private tables, challenges and rematches."""

import secrets

from bura.v1 import account_pb2, table_pb2
from bura.v1 import invitation_pb2 as api
from bura_matchmaker.bookings.booking import Entrant
from bura_matchmaker.bookings.entrants import Entrants
from bura_matchmaker.bookings.terms import Terms, options_in
from bura_matchmaker.invitations.codes import rematch_codes, request_codes
from bura_matchmaker.invitations.invitation import Invitation
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.players import Players, Profile, account_not_found
from bura_matchmaker.throttle import Throttle
from bura_serving.auth.tokens import Identity, Tokens
from bura_serving.redis.client import Redis
from bura_serving.refusals import Reason, Refused

_MAX_UNANSWERED, _MAX_FROM_ONE = 50, 3


class InvitationMaker:
    def __init__(
        self,
        redis: Redis,
        invitations: Invitations,
        entrants: Entrants,
        players: Players,
        tokens: Tokens,
        challenge_seconds: float,
    ) -> None:
        self._invitations = invitations
        self._entrants = entrants
        self._players = players
        self._tokens = tokens
        self._challenge_seconds = challenge_seconds
        self._creations = Throttle(redis, "invitations", 120, Reason.TOO_MANY_INVITATIONS)

    async def invite(
        self, host: Identity, options: api.TableOptions, request_id: str
    ) -> tuple[str, Invitation]:
        return await self._add(await self._draft(host, options, request_id), host)

    async def challenge(
        self, host: Identity, options: api.TableOptions, request_id: str, challenged: Profile
    ) -> tuple[str, Invitation]:
        if challenged.id == host.id:
            raise Refused(Reason.MALFORMED_REQUEST, "You cannot challenge yourself.")
        invitation = await self._draft(host, options, request_id)
        is_load_test = challenged.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST
        if challenged.ban is not None or is_load_test != invitation.terms.load_test:
            raise account_not_found()
        await self._check_not_swamped(challenged, invitation)
        invitation.seats[1], is_provisional = await self._entrants.entry_of(
            invitation.terms, challenged
        )
        invitation.mark_rating(challenged.id, is_provisional)
        invitation.challenged_id, invitation.awaited = challenged.id, [challenged.id]
        invitation.needs_presence = True
        invitation.start_when_full |= len(invitation.seats) == 2
        return await self._add(invitation, host, self._challenge_seconds)

    async def open_rematch(self, caller: Identity, last: table_pb2.Table) -> tuple[str, Invitation]:
        invitation = Invitation(
            origin=last.id,
            encoded_terms=Terms.asked_for(options_in(last), caller).encode(),
            seats=[Entrant(p.account_id, p.name, p.kind, p.rating) for p in last.players],
            table_id=secrets.token_hex(12),
            awaited=[player.account_id for player in last.players if player.account_id],
            start_when_full=True,
        )
        removed = await self._removed_among(invitation.people)

        def without_them(rematch: Invitation) -> None:
            for account_id, is_gone in removed.items():
                rematch.remove(account_id, is_gone)

        without_them(invitation)  # A deleted account's name leaves the table only a moment later.
        code, rematch = await self._invitations.add(invitation, rematch_codes(last.id), caller.id)
        if rematch.is_changed_by(without_them):  # It was opened while nobody could be looked up.
            rematch, _ = await self._invitations.change(code, lambda each, _: without_them(each))
        return code, rematch

    async def unlist_all_but(self, host_id: str, kept_code: str) -> None:
        for code, other in (await self._invitations.of(host_id)).items():
            if code != kept_code and other.is_listed and other.host_id == host_id:
                await self._invitations.change_if_kept(
                    code, lambda each, _: each.set_listed(host_id, False)
                )

    async def _removed_among(self, people: list[str]) -> dict[str, bool]:
        """Those who are banned or gone, and whether each is gone. None while that is not known."""
        try:
            found = await self._players.get_all(people)
        except Refused:
            return {}
        playable = {each.id for each in found.values() if each.ban is None}
        return {each: each not in found for each in people if each not in playable}

    async def _draft(
        self, host: Identity, options: api.TableOptions, request_id: str
    ) -> Invitation:
        terms = Terms.asked_for(options, host)
        entrant, is_provisional = await self._entrants.entry_of(terms, host)
        return Invitation(
            origin=f"{host.id}:{request_id}",
            encoded_terms=terms.encode(),
            seats=[entrant, *[None] * (terms.rules.variant.seats - 1)],
            table_id=secrets.token_hex(12),
            host_id=host.id,
            start_when_full=options.start_when_full,
            needs_presence=options.needs_presence or not options.HasField("needs_presence"),
            allows_claims=options.allow_claims or not options.HasField("allow_claims"),
            is_listed=options.listed,
            provisional=[host.id] * is_provisional,
        )

    async def _add(
        self, invitation: Invitation, host: Identity, expiry_seconds: float = 0
    ) -> tuple[str, Invitation]:
        await self._creations.charge(host.id)
        codes = request_codes(self._tokens, invitation.origin)
        code, invitation = await self._invitations.add(invitation, codes, host.id, expiry_seconds)
        if invitation.is_listed:
            await self.unlist_all_but(host.id, code)
        return code, invitation

    async def _check_not_swamped(self, challenged: Profile, new: Invitation) -> None:
        hosts = [
            each.host_id
            for each in (await self._invitations.of(challenged.id)).values()
            if each.challenged_id in each.awaited
            and each.challenged_id == challenged.id
            and each.origin != new.origin
        ]
        if len(hosts) >= _MAX_UNANSWERED or hosts.count(new.host_id) >= _MAX_FROM_ONE:
            sentence = f"{challenged.name} has too many challenges to answer. Wait for them."
            raise Refused(Reason.TOO_MANY_INVITATIONS, sentence, 30)
