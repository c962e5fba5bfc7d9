package apps;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA3Digest;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.crypto.modes.AEADCipher;
import org.bouncycastle.crypto.modes.ChaCha20Poly1305;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** Bcprov ROUNDS: Bouncy Castle derives a key, encrypts and decrypts about 60 KB of text, and signs its digests. */
public final class Bcprov {
    private static byte[] crypt(AEADCipher cipher, boolean encrypt, byte[] key, byte[] input)
        throws InvalidCipherTextException {
        cipher.init(encrypt, new AEADParameters(new KeyParameter(key), 128, new byte[12]));
        byte[] output = new byte[cipher.getOutputSize(input.length)];
        cipher.doFinal(output, cipher.processBytes(input, 0, input.length, output, 0));
        return output;
    }

    private static byte[] sign(Digest digest, byte[] key, byte[] message) {
        byte[] hash = new byte[digest.getDigestSize()];
        digest.update(message, 0, message.length);
        digest.doFinal(hash, 0);
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        byte[] publicKey = new byte[Ed25519.PUBLIC_KEY_SIZE];
        Ed25519.generatePublicKey(key, 0, publicKey, 0);
        Ed25519.sign(key, 0, hash, 0, hash.length, signature, 0);
        if (!Ed25519.verify(signature, 0, publicKey, 0, hash, 0, hash.length))
            throw new IllegalStateException("the signature is wrong");
        return signature;
    }

    public static void main(String[] args) throws InvalidCipherTextException {
        byte[] text = new Words().text(8000).getBytes(StandardCharsets.UTF_8);
        byte[] key = new byte[32];
        Checksum signatures = new Checksum();
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            key = SCrypt.generate(key, Arrays.copyOf(text, 16), 256, 8, 1, key.length);
            for (AEADCipher cipher : new AEADCipher[] {new GCMBlockCipher(new AESEngine()), new ChaCha20Poly1305()}) {
                byte[] sealed = crypt(cipher, true, key, text);
                if (!Arrays.equals(text, crypt(cipher, false, key, sealed)))
                    throw new IllegalStateException("the text changed");
                signatures.add(sign(new SHA256Digest(), key, sealed));
                signatures.add(sign(new SHA3Digest(), key, sealed));
            }
        }
        System.out.println("signatures: " + signatures);
    }
}
