// Lets `mayolab kat check --command 'java -cp YOUR.jar Adapter.java' --set SET` check a port in
// Java 17 or later.
//
// Fill in the three methods. One that you leave as it is answers "unsupported", and any other
// exception answers "error". Print your own messages to standard error.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HexFormat;

public class Adapter {
    // --- Your code starts here.

    /** Returns the public key and the secret key. */
    static byte[][] keygen(byte[] seed) throws Exception {
        throw new Unsupported();
    }

    /** Returns the detached signature. The randomness is R for MAYO, and the salt for UOV. */
    static byte[] sign(byte[] secretKey, byte[] message, byte[] randomness) throws Exception {
        throw new Unsupported();
    }

    /** Pass the signature on as it is, whatever its length. */
    static boolean verify(byte[] publicKey, byte[] message, byte[] signature) throws Exception {
        throw new Unsupported();
    }

    // --- Your code ends here.

    static class Unsupported extends Exception {}

    static String encode(byte[] bytes) {
        return bytes.length == 0 ? "-" : HexFormat.of().formatHex(bytes);
    }

    static byte[] decode(String word) {
        return HexFormat.of().parseHex(word.equals("-") ? "" : word);
    }

    static String answer(String[] words) throws Exception {
        switch (words[0]) {
            case "keygen":
                byte[][] keys = keygen(decode(words[1]));
                return encode(keys[0]) + " " + encode(keys[1]);
            case "sign":
                return encode(sign(decode(words[1]), decode(words[2]), decode(words[3])));
            case "verify":
                return verify(decode(words[1]), decode(words[2]), decode(words[3])) ? "1" : "0";
            default:
                throw new Unsupported();
        }
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            try {
                System.out.println(answer(line.split(" ")));
            } catch (Unsupported unsupported) {
                System.out.println("unsupported");
            } catch (Exception error) {
                System.out.println("error " + error.toString().replaceAll("\\R", " "));
            }
            System.out.flush();
        }
    }
}
