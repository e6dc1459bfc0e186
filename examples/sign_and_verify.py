"""Sign a message and verify it, then see a changed message refused."""

import pymukummer

secret, public = pymukummer.keygen()
signature = pymukummer.sign(secret, b"firmware 1.2")

print("public key ", public.hex())
print("signature  ", signature.hex())
print("the message:", pymukummer.verify(public, b"firmware 1.2", signature))
print("another one:", pymukummer.verify(public, b"firmware 1.3", signature))
