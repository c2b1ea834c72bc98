<configuration>
<property><name>mapred.mapper.new-api</name><value>true</value></property>
<property><name>mapreduce.job.inputformat.class</name><value>org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat</value></property>
</configuration>
