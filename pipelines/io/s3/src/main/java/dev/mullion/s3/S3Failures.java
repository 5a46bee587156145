package dev.mullion.s3;

import dev.mullion.storage.StoragePath;
import dev.mullion.storage.StoreException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.NoSuchFileException;
import java.security.cert.CertificateException;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/**
 * Words the SDK's failures. Nothing that a store wrote is passed on but its status and its code,
 * since a refusal may repeat the request's key and token.
 */
final class S3Failures {
  private static final String CHECK_CREDENTIALS =
      "; check the credentials, and that they may use the bucket";

  private S3Failures() {}

  static StoreException noCredentials() {
    return new StoreException(
        "no credentials for S3 were found; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY on each machine, or use a profile or a role",
        false);
  }

  /** A missing object, or another than the one that was asked for, is {@code NoSuchFile}. */
  static IOException of(Exception failure, StoragePath path) {
    if (failure instanceof AwsServiceException answer) {
      return ofAnswer(answer, path);
    }
    String endpoint = Objects.requireNonNullElse(path.store().endpoint(), "S3");
    if (ExceptionUtils.indexOfType(failure, CertificateException.class) >= 0) {
      return new StoreException("the certificate of " + endpoint + " is not trusted", false);
    }
    Throwable root = ExceptionUtils.getRootCause(failure);
    String why =
        root instanceof UnknownHostException
            ? "its host is not known"
            : root instanceof SocketException || root instanceof InterruptedIOException
                ? root.getMessage()
                : root.getClass().getSimpleName();
    return new StoreException(endpoint + " gave no whole answer (" + why + ")", true);
  }

  private static IOException ofAnswer(AwsServiceException answer, StoragePath path) {
    int status = answer.statusCode();
    String given = answer.awsErrorDetails() == null ? null : answer.awsErrorDetails().errorCode();
    String code = given != null && given.matches("([A-Z][a-z]+){1,8}") ? given : "";
    if (code.equals("NoSuchBucket")) {
      return new StoreException("the store has no bucket " + path.bucket(), false);
    }
    if ((status == 404 && !code.equals("NoSuchUpload")) || status == 412 || status == 416) {
      return new NoSuchFileException(path.toString(), null, "no such object");
    }
    String fix =
        switch (status) {
          case 401, 403 -> CHECK_CREDENTIALS;
          case 301, 307, 400 -> "; check endpoint and region under s3";
          default -> "";
        };
    boolean mayPass =
        status / 100 == 5
            || status == 408
            || status == 429
            || code.matches("RequestTimeout|ExpiredToken|NoSuchUpload|ConditionalRequestConflict");
    return new StoreException(("the store answered " + status + " " + code).strip() + fix, mayPass);
  }
}
