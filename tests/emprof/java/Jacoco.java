import java.io.File;
import org.jacoco.core.analysis.*;
import org.jacoco.core.tools.ExecFileLoader;

/** Usage: Jacoco EXEC CLASSES. Prints "FILE:LINE BRANCHES TAKEN 0|1" for each line that JaCoCo knows. */
public class Jacoco {
    public static void main(String[] args) throws Exception {
        ExecFileLoader loader = new ExecFileLoader();
        loader.load(new File(args[0]));
        CoverageBuilder builder = new CoverageBuilder();
        new Analyzer(loader.getExecutionDataStore(), builder).analyzeAll(new File(args[1]));
        for (ISourceFileCoverage file : builder.getSourceFiles()) {
            for (int line = file.getFirstLine(); line <= file.getLastLine(); line++) {
                int status = file.getLine(line).getStatus();
                ICounter branches = file.getLine(line).getBranchCounter();
                if (status != ICounter.EMPTY)
                    System.out.println(file.getPackageName() + "/" + file.getName() + ":" + line + " "
                            + branches.getTotalCount() + " " + branches.getCoveredCount() + " "
                            + (status == ICounter.NOT_COVERED ? 0 : 1));
            }
        }
    }
}
