"""Sign a message and verify it, then see a changed message refused."""

from pymukummer import InvalidSignature, SigningKey

key = SigningKey.generate()
public, signature = key.public_key(), key.sign(b"firmware 1.2")
print("public key:", public.public_bytes_raw().hex())
print("signature: ", signature.hex())

for message in b"firmware 1.2", b"firmware 1.3":
    try:
        public.verify(signature, message)
        print(f"{message.decode()} is accepted")
    except InvalidSignature:
        print(f"{message.decode()} is refused")
