"""Admin calls are relayed only for staff, and not for a credential made from the secret."""

import json
from contextlib import suppress

from google.protobuf.descriptor import ServiceDescriptor
from joserfc import jws
from joserfc.errors import JoseError

from bura_serving.auth.tokens import Identity, Role
from bura_serving.refusals import Reason, Refused


def is_admin(service: ServiceDescriptor) -> bool:
    return service.name.endswith("AdminService")


def check_claims_to_be_staff(authorization: str) -> None:
    """The gateway has no secret, so it only reads the claims. The service checks that they hold."""
    with suppress(JoseError, KeyError, TypeError, ValueError, RecursionError):
        claims = json.loads(jws.extract_compact(authorization.rpartition(" ")[2].encode()).payload)
        if Identity(Role(claims["role"]), claims["sub"], kind=claims["kind"]).is_staff:
            return
    raise Refused(Reason.NOT_STAFF, "Over HTTP, admin calls need a token from SignInAsStaff.")
