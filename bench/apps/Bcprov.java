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

/** Bcprov ROUNDS: Bouncy Castle derives a key, encrypts and decrypts about 60 KB of text, and hashes it. */
public final class Bcprov {
    private static byte[] crypt(AEADCipher cipher, boolean encrypt, byte[] key, byte[] input)
        throws InvalidCipherTextException {
        cipher.init(encrypt, new AEADParameters(new KeyParameter(key), 128, new byte[12]));
        byte[] output = new byte[cipher.getOutputSize(input.length)];
        cipher.doFinal(output, cipher.processBytes(input, 0, input.length, output, 0));
        return output;
    }

    private static byte[] hash(Digest digest, byte[] message) {
        byte[] hash = new byte[digest.getDigestSize()];
        digest.update(message, 0, message.length);
        digest.doFinal(hash, 0);
        return hash;
    }

    public static void main(String[] args) throws InvalidCipherTextException {
        byte[] text = new Words().text(8000).getBytes(StandardCharsets.UTF_8);
        byte[] key = new byte[32];
        Checksum hashes = new Checksum();
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            key = SCrypt.generate(key, Arrays.copyOf(text, 16), 256, 8, 1, key.length);
            for (AEADCipher cipher : new AEADCipher[] {new GCMBlockCipher(new AESEngine()), new ChaCha20Poly1305()}) {
                byte[] sealed = crypt(cipher, true, key, text);
                if (!Arrays.equals(text, crypt(cipher, false, key, sealed)))
                    throw new IllegalStateException("the text changed");
                hashes.add(hash(new SHA256Digest(), sealed));
                hashes.add(hash(new SHA3Digest(), sealed));
            }
        }
        System.out.println("hashes: " + hashes);
    }
}
