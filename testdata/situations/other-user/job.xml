<configuration>
<property><name>mapred.mapper.new-api</name><value>true</value></property>
<property><name>mapreduce.framework.name</name><value>yarn</value></property>
<property><name>mapreduce.job.user.name</name><value>etl</value></property>
<property><name>fs.defaultFS</name><value>hdfs://nn1:8020</value></property>
<property><name>yarn.app.mapreduce.am.staging-dir</name><value>/user</value></property>
<property><name>mapreduce.job.dir</name><value>/user/root/.staging/job_1766620800000_0042</value></property>
</configuration>
